#!/usr/bin/env node
import { main } from "../dist/warpsmith.js";

// GPGPU-Sim runs this name with four files.
await main(import.meta.url, ["ptxplus", ...process.argv.slice(2)]);
