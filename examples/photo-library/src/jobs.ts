import { appendFile, readFile, writeFile } from "node:fs/promises";
import { type BatchHandle, Job } from "@jobwright/core";
import { averageColour, CorruptImage, shrink } from "./image.ts";
import { pathOf } from "./library.ts";

export class ThumbnailJob extends Job {
  static jobName = "photos.thumbnail";
  static {
    this.queueAs("photos");
    // Trying again cannot mend a file.
    this.discardOn(CorruptImage);
  }

  async perform(id: string) {
    await writeFile(pathOf("thumbnails", id), shrink(await readFile(pathOf("originals", id))));
    const next = ColourJob.set({ priority: this.priority }).build(id);
    // As a member, it is one more job that the report waits for. An upload is in no batch.
    await (this.batch ? this.batch.add(next) : next.enqueue());
  }
}

/** Finds the colour that a page shows while the thumbnail loads. */
export class ColourJob extends Job {
  static jobName = "photos.colour";
  static {
    this.queueAs("photos");
  }

  async perform(id: string) {
    await writeFile(pathOf("colours", id), averageColour(await readFile(pathOf("thumbnails", id))));
  }
}

export class ReportJob extends Job {
  static jobName = "photos.report";

  async perform() {
    const { id, state, succeeded, discarded, cancelled } = await (this.batch as BatchHandle).status();
    const line = `${state}: ${succeeded} jobs done, ${discarded} corrupt files, ${cancelled} jobs cancelled\n`;
    await appendFile(pathOf("reports", id), line);
  }
}
