import { Job } from "@jobwright/core";
import { typeOf } from "./same.js";

class MailJob extends Job {
  static jobName = "mail";
  static {
    this.queueAs((to, copies) => (copies ? to : null));
    this.limitsConcurrency({ key: (to, copies) => [to, copies ?? 1] });
    this.beforePerform((job) => {
      typeOf(job.arguments[0]).is<string>(true);
      typeOf(job.sender()).is<string>(true);
    });
    this.beforeEnqueue((job) => {
      job.arguments = [job.arguments[0].trim()];
      // @ts-expect-error: wrong type
      job.arguments = [1];
    });
    // @ts-expect-error: the first argument is a string
    this.limitsConcurrency({ key: (to: number) => to });
    // @ts-expect-error: a key may not be undefined
    this.limitsConcurrency({ key: (_, copies) => copies });
  }
  sender() {
    return "shop";
  }
  perform(to: string, copies?: number) {
    return to.repeat(copies ?? 1);
  }
}

MailJob.performLater("a");
MailJob.set({ queue: "low" }).set({ priority: 1 }).build("a", 2);
typeOf(await MailJob.performNow("a")).is<string>(true);
// @ts-expect-error: wrong type
MailJob.performLater(1);
// @ts-expect-error: too few
MailJob.performLater();
// @ts-expect-error: too many
MailJob.performLater("a", 1, 2);

class Unnamed extends Job {
  perform() {}
}
// @ts-expect-error: no jobName
Unnamed.performLater();
// @ts-expect-error: no jobName
Unnamed.set({});

abstract class ResizeJob extends Job {
  static jobName = "resize";
  abstract override perform(width: number): Promise<void>;
}
ResizeJob.performLater(1);
// @ts-expect-error: wrong type
ResizeJob.performLater("1");
