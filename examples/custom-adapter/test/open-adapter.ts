import type { OpenAdapter } from "@jobwright/conformance";
import { folderAdapter } from "../src/adapter.ts";

const open: OpenAdapter = ({ namespace }) => folderAdapter({ folder: process.env.TEST_FOLDER as string, namespace });
export default open;
