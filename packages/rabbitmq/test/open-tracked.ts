import { rabbitmq } from "@jobwright/rabbitmq";

export default ({ namespace, url }) => rabbitmq({ url, namespace, track: "all" });
