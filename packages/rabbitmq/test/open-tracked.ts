import { rabbitmq } from "@jobwright/rabbitmq";

export default ({ namespace }) => rabbitmq({ url: process.env.CONFORMANCE_RABBITMQ_URL, namespace, track: "all" });
