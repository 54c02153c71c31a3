import { mysql } from "@jobwright/mysql";

export default ({ namespace, url }) => mysql({ url, namespace });
