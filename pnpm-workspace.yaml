packages:
  - packages/*
  - arch-plugins/*
  - tools
allowBuilds:
  koffi: false
