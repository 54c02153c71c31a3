import { mysql } from "@jobwright/mysql";

// The suite's child processes find the server in the environment.
export default ({ namespace }) => mysql({ url: process.env.CONFORMANCE_MYSQL_URL, namespace });
