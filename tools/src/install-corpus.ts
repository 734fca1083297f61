// npm run corpus -- [FOLDER]
import { parseArgs } from "node:util";
import { corpusFolder, LIBRARY_PACKAGES, runTool, TOOLKIT_VERSIONS, Toolkit } from "./corpus.ts";

await runTool(() => {
  const { positionals } = parseArgs({ allowPositionals: true });
  const folder = corpusFolder(positionals[0]);
  for (const version of TOOLKIT_VERSIONS) {
    console.log(new Toolkit(folder, version).install(LIBRARY_PACKAGES).prefix);
  }
});
