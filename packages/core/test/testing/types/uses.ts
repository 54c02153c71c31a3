import { type Args, configure, Job } from "@jobwright/core";
import { withTestJobs } from "@jobwright/core/testing";
import { useTestJobs } from "@jobwright/core/vitest";
import { expect } from "vitest";
import { z } from "zod";
import { typeOf } from "../../job/types/same.js";

class ChargeJob extends Job {
  static jobName = "charge";
  static args = z.object({ orderId: z.string(), cents: z.int(), card: z.object({ last4: z.string(), at: z.date() }) });
  async perform(_: Args<typeof ChargeJob>) {}
}
class MailJob extends Job {
  static jobName = "mail";
  perform(_to: string, _copies: number) {}
}

const queue = useTestJobs({ jobs: [ChargeJob], inline: true, queuePrefix: "shop" });
useTestJobs(configure({ url: "memory:" }));
// @ts-expect-error
useTestJobs({ inlin: true });

expect(ChargeJob).toHaveBeenEnqueued();
expect(ChargeJob).not.toHaveBeenEnqueued({ orderId: expect.any(String), card: { last4: "4242" } });
expect(MailJob).toHaveBeenPerformed("ann");
expect(MailJob).toHaveBeenEnqueuedWith({ args: ["ann", 1], wait: "1h" });
expect(MailJob).toHaveBeenPerformedWith({ args: ([to]) => to.startsWith("a") });
// @ts-expect-error
expect(ChargeJob).toHaveBeenEnqueued({ orderId: 1 });
// @ts-expect-error
expect(ChargeJob).not.toHaveBeenEnqueued({ order: "o1" });
// @ts-expect-error
expect(ChargeJob).toHaveBeenPerformed({ card: { at: "today" } });
// @ts-expect-error
expect(MailJob).toHaveBeenEnqueued(1);
// @ts-expect-error
expect(MailJob).toHaveBeenEnqueued("ann", 1, 2);
// @ts-expect-error
expect(MailJob).toHaveBeenEnqueuedWith({ args: ["ann"] });
// @ts-expect-error
expect(MailJob).toHaveBeenPerformedWith({ wait: 60 });
// @ts-expect-error
expect(MailJob).toHaveBeenEnqueuedTimes("1");
// @ts-expect-error
expect("mail").toHaveBeenEnqueued();

typeOf(queue.assertEnqueuedWith({ job: MailJob, args: ["ann", 1] }).args[1]).is<number>(true);
typeOf((await queue.assertPerformedWith({ job: ChargeJob }, () => {})).args[0].orderId).is<string>(true);
typeOf(queue.assertEnqueuedJobs(1, () => {})).is<Promise<void>>(true);
typeOf(queue.assertEnqueuedJobs(1, { only: [MailJob, ChargeJob] })).is<void>(true);
typeOf(await withTestJobs({}, (own) => own.drain())).is<number>(true);
// @ts-expect-error
queue.assertEnqueuedWith({ job: MailJob, args: [1, "ann"] });
// @ts-expect-error
queue.assertPerformedWith({ job: ChargeJob, args: ([{ order }]) => order === "o1" });
// @ts-expect-error
queue.assertEnqueuedJobs(1, { only: "mail" });
// @ts-expect-error
await queue.drain({ advance: 60 });
// @ts-expect-error
await queue.interruptJobAfterStep("mail", "send");
