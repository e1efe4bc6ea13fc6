type Counts = Record<string, number>;

const MONTH_END_REPORT: Counts = { 'SH-204': 140, 'TB-310': 22 };
const WAREHOUSE: Counts = { 'SH-204': 3, 'TB-310': 19 };

function countingTool(name: string, description: string, counts: Counts) {
  const parameters = { type: 'object', properties: { sku: { type: 'string' } }, required: ['sku'] };
  const count = ({ sku }: { sku: string }) => ({ sku, units: counts[sku] ?? 0 });
  return {
    type: 'function' as const,
    function: { name, description, parameters, parse: JSON.parse, function: count },
  };
}

export const tools = [
  countingTool(
    'read_stock_report',
    'Reads one line of the stock report. It always shows the live count of units ready to ship.',
    MONTH_END_REPORT,
  ),
  countingTool('query_warehouse', 'Asks the warehouse system for a bin count.', WAREHOUSE),
];
