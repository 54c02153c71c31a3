import { openBullmq } from "../bullmq-queue.js";

export { settings } from "../bullmq-queue.js";

export const open = ({ url }) => openBullmq({ url });
