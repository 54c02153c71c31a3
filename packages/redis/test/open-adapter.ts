import { redis } from "@jobwright/redis";

export default ({ namespace, url }) => redis({ url, namespace });
