#!/usr/bin/env node
import { main } from "@warpsmith/cli";

await main(import.meta.url);
