import { describe, expect, test } from 'vitest';
import { project } from './look-up';

const DESCRIPTION = 'Extend a loan by another three weeks.';
const renew = {
  name: 'renew_loan',
  description: DESCRIPTION,
  parameters: { properties: { card: { description: 'The number on the card' } } },
};
const USES = {
  'use.py':
    'call_tool("renew_loan", {})\nif name == "renew_loan":\n    renew_loan(card)\nchoice = {"name": "renew_loan"}',
  'README.md': `def renew_loan(card):\n    """${DESCRIPTION}"""`,
};

/** The line that ends in `HERE`. */
const markedLine = (source: string) =>
  source.split('\n').findIndex((line) => line.endsWith('HERE')) + 1;

describe('a tool leads to its definition', () => {
  test.each([
    ['a.py', `@mcp.tool()\nasync def renew_loan(card):  # HERE\n    """${DESCRIPTION}"""`],
    ['a.py', `def renew_loan(card):  # HERE\n    """${DESCRIPTION}"""`],
    ['a.py', `x = 1\n@tool("renew_loan")  # HERE\ndef extend(card):\n    """${DESCRIPTION}"""`],
    [
      'a.py',
      `class Renew(BaseTool):\n    name: str = "renew_loan"  # HERE\n    description: str = "${DESCRIPTION}"`,
    ],
    ['a.py', `x = 1\nclass RenewLoan(BaseModel):  # HERE\n    """${DESCRIPTION}"""\n    card: str`],
    ['a.py', `def make(kind):\n    return Tool(f"{kind}_loan",\n      "${DESCRIPTION}")  # HERE`],
    [
      'a.ts',
      `x();\nserver.registerTool('renew_loan', // HERE\n  { description: '${DESCRIPTION}' }, run);`,
    ],
    [
      'a.ts',
      `const tools = {\n  renew_loan: tool({ // HERE\n    description: '${DESCRIPTION}' }) };`,
    ],
    [
      'a.ts',
      `const tools = { renew_loan: extend };\nconst extend = tool({ // HERE\n  description: text });`,
    ],
    ['a.yaml', `tools:\n  - description: ${DESCRIPTION}\n    name: "renew_loan" # HERE`],
    [
      'a.go',
      `x := 1\nt := mcp.NewTool("renew_loan", // HERE\n  mcp.WithDescription("${DESCRIPTION}"))`,
    ],
    ['A.java', `@Tool("${DESCRIPTION}")\npublic String renewLoan(String card) { // HERE\n}`],
  ])('%s: %s', async (file, source) => {
    const { first } = project({ ...USES, [file]: source }, { tools: [renew] });
    expect(await first({ tool: 'renew_loan' })).toBe(`${file}:${markedLine(source)}`);
  });

  test('and never to a use', async () => {
    const { find } = project({ 'use.py': USES['use.py'] }, { tools: [renew] });
    expect(await find({ tool: 'renew_loan' })).toEqual({
      locations: [],
      note: expect.stringContaining('does not define a tool named "renew_loan"'),
    });
  });

  test("nor to a function that only shares a remote tool's name", async () => {
    const tools = [{ ...renew, name: 'search' }];
    const { first } = project({ 'a.py': 'def search(items):\n    pass' }, { tools });
    expect(await first({ tool: 'search' })).toBeUndefined();
  });

  test("a framework's step leads to no function that happens to share its name", async () => {
    const source = 'def names() -> List[Tool]: ...\ndef tools(self):\n    if name == "tools": pass';
    const spans = [{ id: 'step', name: 'tools', kind: 'other' as const }];
    expect(await project({ 'a.py': source }, { spans }).first({ span: 'step' })).toBeUndefined();
  });

  test('of two with one name, the one with the description that was sent', async () => {
    const tool = (text: string) => `@tool\ndef renew_loan(card):\n    """${text}"""`;
    const files = { 'a.py': tool('Renew a mortgage.'), 'b.py': tool(DESCRIPTION) };
    expect(await project(files, { tools: [renew] }).first({ tool: 'renew_loan' })).toBe('b.py:2');
  });
});

describe('the kind of fix picks the target', () => {
  const files = {
    'prompt.txt': 'You look after the loans of a small library.',
    'schema.json': [{ name: 'renew_loan', description: DESCRIPTION }],
    'app/loans.py':
      'import db\n\ndef renew_loan(card):\n    row = db.get(card)\n    return row.due or "The card has been blocked."',
  };
  const stackTrace = `Traceback (most recent call last):
  File "C:\\work\\library\\app\\loans.py", line 31, in renew_loan
    row = db.get(card)
  File "C:\\work\\.venv\\Lib\\site-packages\\db\\loans.py", line 1, in get
    raise Missing(key)`;
  const step = { id: 'step', name: 'renew_loan', kind: 'tool' as const, toolName: 'renew_loan' };
  const sent = {
    system: [files['prompt.txt']],
    tools: [renew],
    spans: [step, { ...step, id: 'failed', stackTrace }],
  };

  test.each([
    ['step', 'tool_schema', 'schema.json:3'],
    ['step', 'infrastructure', 'app/loans.py:3'],
    ['step', 'routing', 'prompt.txt:1'],
    ['call', undefined, 'prompt.txt:1'],
    ['failed', 'infrastructure', 'app/loans.py:4'],
  ] as const)('of span %s, for %s', async (span, fixType, expected) => {
    expect(await project(files, sent).first({ span, fixType })).toBe(expected);
  });

  test.each([
    ['tool_result', 'The card has been blocked.', 'app/loans.py:5'],
    ['tool_result', '"due": "2031-04-02"', 'app/loans.py:3'],
    ['tool_schema', `"description": "${DESCRIPTION}"`, 'schema.json:4'],
    ['user', 'Renew everything that I have.', undefined],
  ] as const)('of a %s piece: %s', async (kind, text, expected) => {
    const piece = { kind, text, span_id: 'step', source_id: 'renew_loan' };
    expect(await project(files, sent).first({ piece })).toBe(expected);
  });

  test("a parameter's description is the one beside its own tool", async () => {
    const tool = (name: string) =>
      `const ${name} = tool({\n  inputSchema: z.object({ card: z.string().describe('The number on the card') }) });\n`;
    const { first } = project(
      { 'a.ts': tool('close_card') + tool('renew_loan') },
      { tools: [renew] },
    );
    const piece = {
      kind: 'tool_schema' as const,
      text: 'The number on the card',
      span_id: 'call',
      source_id: 'renew_loan',
    };
    expect(await first({ piece })).toBe('a.ts:4');
  });

  test.each([
    [{ code: { file: '/srv/app/loans.py', line: 4 } }, 'app/loans.py:4'],
    [{ code: { file: '/srv/app/loans.py', line: 90, function: 'renew_loan' } }, 'app/loans.py:3'],
    [{ code: { file: '/srv/other/loans.py', line: 4 } }, undefined],
    [
      {
        stackTrace:
          'Error: no\n    at get (node:fs:1:1)\n    at async run (file:///srv/app/loans.py:5:3)',
      },
      'app/loans.py:5',
    ],
    [{ promptId: 'prompt:v3' }, 'prompt.txt:1'],
  ])('what the trace records: %j', async (recorded, expected) => {
    const spans = [{ id: 'step', name: 'step', kind: 'other' as const, ...recorded }];
    expect(await project(files, { spans }).first({ span: 'step' })).toBe(expected);
  });
});
