import { postgres } from "@jobwright/postgres";

export default ({ namespace, url }) => postgres({ url, namespace });
