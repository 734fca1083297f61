packages:
  - packages/*
  - arch-plugins/*
  - tools
