// The back office: jobs that are here to give the dashboard something of every kind to show.
import { setTimeout as sleep } from "node:timers/promises";
import { batch, Job, workflow } from "@jobwright/core";

class PrinterJammed extends Error {
  name = "PrinterJammed";
}
class SupplierDown extends Error {
  name = "SupplierDown";
}

const takeAbout = (ms: number, signal: AbortSignal) => sleep(ms * (0.5 + Math.random()), undefined, { signal });

/** One printer, so labels queue up behind it. */
export class LabelJob extends Job {
  static jobName = "office.label";
  static {
    this.queueAs("office");
    this.limitsConcurrency({ key: () => "printer", to: 1 });
    this.retryOn(PrinterJammed, { wait: "3s", attempts: 2 });
  }

  async perform({ bag }: { bag: number }) {
    await takeAbout(500, this.signal);
    if (bag % 23 === 0) throw new PrinterJammed(`The label for bag ${bag} is stuck in the printer.`);
  }
}

export class RestockJob extends Job {
  static jobName = "office.restock";
  static {
    this.queueAs("office");
    this.retryOn(SupplierDown, { wait: "25s", attempts: 3 });
  }

  async perform({ supplier }: { supplier: string; apiKey: string }) {
    await takeAbout(300, this.signal);
    throw new SupplierDown(`${supplier} answered with status 503.`);
  }
}

export class RoastJob extends Job {
  static jobName = "roastery.roast";
  static {
    this.queueAs("roastery");
  }

  async perform(_bean: string) {
    await this.step("preheat", () => takeAbout(1500, this.signal));
    await this.step("roast", { start: 0 }, async (step) => {
      while (step.cursor < 20) {
        await takeAbout(700, this.signal);
        await step.advance();
        this.progress({ done: step.cursor, of: 20 });
      }
    });
  }
}

export class ChoreJob extends Job {
  static jobName = "roastery.chore";
  static {
    this.queueAs("roastery");
  }

  async perform(_chore: string) {
    await takeAbout(2000, this.signal);
  }
}

/** Starts a workflow and a batch. */
export class NewBlendJob extends Job {
  static jobName = "roastery.new-blend";
  static {
    this.queueAs("roastery");
  }

  async perform() {
    await workflow(
      {
        weigh: ChoreJob.build("weigh"),
        arabica: { job: RoastJob.build("arabica"), after: ["weigh"] },
        robusta: { job: RoastJob.build("robusta"), after: ["weigh"] },
        "fold bags": { job: ChoreJob.build("fold bags"), after: ["weigh"] },
        blend: { job: ChoreJob.build("blend"), after: ["arabica", "robusta"] },
        pack: { job: ChoreJob.build("pack"), after: ["blend", "fold bags"] },
      },
      { description: "House blend" },
    );
    await batch(
      { description: "Labels for the house blend", onFinish: ChoreJob.build("shelve") },
      Array.from({ length: 40 }, (_, bag) => LabelJob.build({ bag })),
    );
  }
}
