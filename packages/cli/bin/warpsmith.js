#!/usr/bin/env node
import { main } from "../dist/warpsmith.js";

await main(import.meta.url);
