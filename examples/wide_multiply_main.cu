// A host program around the kernel, for docs/tutorial.md.
#include <cstdio>

#include "kernels/wide_multiply.cu"

int main() {
  uint2 *factors;
  uint4 *product;
  cudaError_t status = cudaMallocManaged(&factors, 2 * sizeof *factors);
  if (status == cudaSuccess) status = cudaMallocManaged(&product, sizeof *product);
  if (status == cudaSuccess) {
    factors[0] = {6, 1};
    factors[1] = {7, 1};
    wide_multiply<<<1, 1>>>(factors, factors + 1, product);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    printf("CUDA: %s\n", cudaGetErrorString(status));
    return 1;
  }
  printf("%08x %08x %08x %08x\n", product->w, product->z, product->y, product->x);
}
