import { createPostgresBackend } from "bullmq";
import { openBullmq } from "../bullmq-queue.js";

export { settings } from "../bullmq-queue.js";

export const open = ({ url }) => openBullmq({ connectionString: url, migrate: true }, createPostgresBackend);
