import { rabbitmq } from "@jobwright/rabbitmq";
import { redis } from "@jobwright/redis";

const { CONFORMANCE_RABBITMQ_URL, CONFORMANCE_COMPANION_URL } = process.env;

export default ({ namespace }) =>
  rabbitmq({ url: CONFORMANCE_RABBITMQ_URL, namespace, state: redis({ url: CONFORMANCE_COMPANION_URL }) });
