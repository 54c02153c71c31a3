import { ORDERS } from "./orders.ts";
import { UNLUCKY_ORDER } from "./services.ts";
import { OPENING_STOCK, PRODUCTS, readNumber } from "./shop.ts";

const countOrders = (condition: string) => readNumber(`SELECT count(*) FROM orders WHERE ${condition}`);

/** Judges the day by the shop's own data, without asking Jobwright. */
export function checkTheBooks(): { passed: boolean; text: string }[] {
  const chargedOnce = countOrders("(SELECT sum(cents) FROM charges WHERE order_id = id) = cents");
  const unluckyWorkers = readNumber("SELECT count(DISTINCT pid) FROM gateway_calls WHERE order_id = ?", UNLUCKY_ORDER);
  const rightStock = readNumber(
    "SELECT count(*) FROM stock WHERE bags = ? - (SELECT sum(bags) FROM orders WHERE product = stock.product)",
    OPENING_STOCK,
  );
  const shipped = countOrders("id IN (SELECT order_id FROM warehouse_calls WHERE accepted)");
  const refusals = readNumber("SELECT count(*) FROM warehouse_calls WHERE NOT accepted");
  const malformed = countOrders("email NOT LIKE '%@%'");
  const discarded = countOrders("email NOT LIKE '%@%' AND id IN bad_addresses AND id NOT IN receipts");
  const emailed = countOrders("email LIKE '%@%' AND id IN receipts");

  return [
    { passed: chargedOnce === ORDERS, text: `Charges: ${chargedOnce} of ${ORDERS} orders were charged exactly once.` },
    { passed: unluckyWorkers === 2, text: `Crash: order ${UNLUCKY_ORDER}'s charge ran on ${unluckyWorkers} workers.` },
    { passed: rightStock === PRODUCTS.length, text: `Stock: ${rightStock} of ${PRODUCTS.length} products add up.` },
    {
      passed: shipped === ORDERS && refusals > 0,
      text: `Warehouse: ${shipped} of ${ORDERS} orders were shipped, despite ${refusals} refusals.`,
    },
    {
      passed: discarded === malformed && emailed === ORDERS - malformed,
      text: `Email: ${emailed} receipts were sent, and ${discarded} of ${malformed} malformed addresses discarded.`,
    },
  ];
}
