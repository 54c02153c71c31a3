import { configure } from "@jobwright/core";
import { shop } from "../settings.ts";
import { ChoreJob, LabelJob, NewBlendJob, RestockJob, RoastJob } from "./jobs.ts";

export default configure({
  ...shop,
  jobs: [...shop.jobs, ChoreJob, LabelJob, NewBlendJob, RestockJob, RoastJob],
  workers: [
    { queues: ["payments", "default", "mailers"], concurrency: 5 },
    { queues: ["roastery", "office"], concurrency: 5 },
  ],
  recurring: {
    "new-blend": { schedule: "* * * * *", job: NewBlendJob.build() },
    "clean-roaster": { schedule: "every weekday at 6pm", timeZone: "Europe/Dublin", job: ChoreJob.build("clean") },
  },
});
