import { redis } from "@jobwright/redis";

export default ({ namespace }) => redis({ cluster: JSON.parse(process.env.CONFORMANCE_REDIS_CLUSTER), namespace });
