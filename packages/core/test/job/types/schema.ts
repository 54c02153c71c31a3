import { type Args, configure, Job, performAllLater } from "@jobwright/core";
import { z } from "zod";
import { typeOf } from "./same.js";

class GatewayTimeout extends Error {
  retryAfter = 1;
}
class CardDeclined extends Error {
  reason = "";
}

abstract class ApplicationJob extends Job {
  static {
    this.retryOn(GatewayTimeout);
    this.aroundPerform(async (job, next) => {
      job.logger.info({ id: job.jobId }, "starting");
      await next();
    });
  }
}

class ChargeJob extends ApplicationJob {
  static jobName = "billing.charge";
  static args = z.object({ orderId: z.string(), cents: z.int() });
  static {
    this.queueAs("critical");
    this.retryOn(GatewayTimeout, { wait: "polynomiallyLonger", attempts: 10 });
    this.discardOn(CardDeclined);
    this.limitsConcurrency({ key: (a) => a.orderId, to: 1 });

    this.retryOn(GatewayTimeout, { wait: (n, error) => `${n * error.retryAfter}s` }, (job, error) => {
      typeOf(job.arguments[0].cents).is<number>(true);
      typeOf(error).is<GatewayTimeout>(true);
    });
    this.discardOn(CardDeclined, (_, error) => typeOf(error).is<CardDeclined>(true));
    this.discardOn(CardDeclined, { report: true }, (_, error) => typeOf(error).is<CardDeclined>(true));
    this.rescueFrom([CardDeclined, GatewayTimeout], (_, error) =>
      typeOf(error).is<CardDeclined | GatewayTimeout>(true),
    );
    this.discardOn({ when: (error) => error.status === 404 }, (_, error) => typeOf(error).is<unknown>(true));
    this.afterDiscard((_, error) => typeOf(error).is<unknown>(true));

    // @ts-expect-error: no such field
    this.limitsConcurrency({ key: (a) => a.customerId });
    // @ts-expect-error: an object is not a key
    this.limitsConcurrency({ key: (a) => a });
    // @ts-expect-error: a bare number is not a duration
    this.retryOn(GatewayTimeout, { wait: 3 });
    // @ts-expect-error: nor from a function
    this.retryOn(GatewayTimeout, { wait: (n) => n });
    // @ts-expect-error: a test goes in { when }
    this.discardOn(() => true);
  }
  async perform({ orderId, cents }: Args<typeof ChargeJob>) {
    typeOf(orderId).is<string>(true);
    // @ts-expect-error: a bare number is not a duration
    if (cents < 0) this.snooze(5);
    return cents;
  }
}

const order = { orderId: "o1", cents: 5 };
typeOf((await ChargeJob.performLater(order)).id).is<string>(true);
await ChargeJob.set({ wait: "5m", priority: 10, queue: "low" }).performLater(order);
typeOf(await ChargeJob.performNow(order)).is<number>(true);
typeOf((await performAllLater([ChargeJob.build(order)])).map((job) => job.enqueued)).is<boolean[]>(true);
typeOf(await performAllLater(new Set([ChargeJob.set({ wait: "1h" }).build(order)]))).is<number>(true);

// @ts-expect-error: wrong type
ChargeJob.performLater({ orderId: 1, cents: 5 });
// @ts-expect-error: missing field
ChargeJob.set({}).performLater({ orderId: "o1" });
// @ts-expect-error: unknown field
ChargeJob.build({ orderId: "o1", cents: 5, tip: 1 });
// @ts-expect-error: no arguments
ChargeJob.performNow();
// @ts-expect-error: a bare number is not a duration
ChargeJob.set({ wait: 5 });
// @ts-expect-error: not a built job
performAllLater([ChargeJob]);

abstract class ReportJob extends Job {
  static jobName = "report";
  static args = z.object({ pages: z.string().transform(Number) });
  static {
    this.queueWithPriority(({ pages }) => pages);
    this.beforeEnqueue((job) => typeOf(job.arguments[0].pages).is<string>(true));
    this.beforePerform((job) => typeOf(job.arguments[0].pages).is<number>(true));
  }
}

class ReportHandler extends ReportJob {
  perform({ pages }: Args<typeof ReportJob>) {
    typeOf(pages).is<number>(true);
  }
}

ReportJob.performLater({ pages: "1" });
// @ts-expect-error: enqueueing takes the schema's input, not its output
ReportJob.performLater({ pages: 1 });

configure({ url: "memory:", jobs: [ChargeJob, ReportHandler] });
