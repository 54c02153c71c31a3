import { postgres } from "@jobwright/postgres";

export default ({ namespace }) => postgres({ url: process.env.CONFORMANCE_POSTGRES_URL, namespace });
