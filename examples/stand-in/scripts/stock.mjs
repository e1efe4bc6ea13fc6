// The script for examples/stock-agent. It reads the report when that tool's description claims
// fresh numbers, and otherwise asks the warehouse.
import { field, sentencesOf } from '../prompt.mjs';

const FRESH = /\b(live|current|real.time|up.to.date|right now|today|latest)\b/i;
const DENIAL = /\b(not|never|no)\b|n.t\b/i;

const claimsFresh = (description = '') =>
  sentencesOf(description).some((sentence) => FRESH.test(sentence) && !DENIAL.test(sentence));

export const fits = ({ tools, results }) =>
  ['read_stock_report', 'query_warehouse'].some((name) => name in tools || name in results);

export function reply({ user, tools, results }) {
  const sku = /\b[A-Z]{2}-\d+/.exec(user)?.[0];
  if (!sku) return 'Which product do you mean? Please give me its SKU.';
  const result = results.query_warehouse ?? results.read_stock_report;
  if (result === undefined) {
    const tool = claimsFresh(tools.read_stock_report) ? 'read_stock_report' : 'query_warehouse';
    return tool in tools ? [[tool, { sku }]] : 'I have no way to check that count.';
  }
  const units = field(result, 'units');
  if (units === undefined) return 'The look-up came back without a count, so I cannot say.';
  return `We can ship ${units} units of ${sku} today.`;
}
