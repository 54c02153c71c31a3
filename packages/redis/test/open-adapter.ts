import { redis } from "@jobwright/redis";

export default ({ namespace }) => redis({ url: process.env.CONFORMANCE_REDIS_URL, namespace });
