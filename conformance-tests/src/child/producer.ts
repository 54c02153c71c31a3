// Streams three members into a batch, and then hangs before it can seal it.
import { batch } from "@jobwright/core";
import { jobs, ledger } from "./config.ts";

async function* members() {
  for (const id of ["a", "b", "c"]) yield jobs.TaskJob.build({ id });
  await ledger.waitAt("never");
}

const callback = (id: string) => jobs.TaskJob.build({ id });
await batch({ onSuccess: callback("success"), onFinish: callback("finish") }, members());
