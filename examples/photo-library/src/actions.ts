import { writeFile } from "node:fs/promises";
import { type BatchHandle, batch } from "@jobwright/core";
import { ReportJob, ThumbnailJob } from "./jobs.ts";
import { assetIds, pathOf } from "./library.ts";

/** Makes every thumbnail anew. The report is `onFinish`, since one corrupt file would rule out `onSuccess`. */
export function rebuild(): Promise<BatchHandle> {
  async function* jobs() {
    for await (const id of assetIds()) yield ThumbnailJob.build(id);
  }
  return batch({ description: "Rebuild thumbnails", onFinish: ReportJob.build() }, jobs());
}

/** Somebody is waiting to see this one, so it goes ahead of any rebuild. */
export async function upload(photo: Uint8Array): Promise<string> {
  const id = crypto.randomUUID();
  await writeFile(pathOf("originals", id), photo);
  await ThumbnailJob.set({ priority: -1 }).performLater(id);
  return id;
}
