import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTemplates } from '../../../src/source/templates/read';
import { project } from './look-up';

/** In `source`, « and » surround what the location must cover. */
async function expectMarked(file: string, source: string, text: string, sent = text) {
  const plain = source.replace(/[«»]/g, '');
  const { locations } = await project({ [file]: plain }, { system: [sent] }).find({ text });
  const offset = (line: number, column: number) =>
    plain
      .split('\n')
      .slice(0, line - 1)
      .join('\n').length + (line > 1 ? column : column - 1);
  const marked = locations.slice(0, 1).map((at) => {
    const [start, end] = [offset(at.line, at.column), offset(at.end_line, at.end_column)];
    return `${plain.slice(0, start)}«${plain.slice(start, end)}»${plain.slice(end)}`;
  });
  expect(marked).toEqual([source]);
}

const LOAN = 'Lend at most 4 books to each reader.';

describe('the ways people write a sentence', () => {
  test.each([
    ['a.py', 'P = ("Be brief. «Lend at most 4 bo"  # split\n  "oks to each reader.»")'],
    ['a.py', 'P = f"""Be brief.\n«Lend at most {limits["books"]:d} books to each {who}.»"""'],
    ['a.py', 'P = "«Lend at most " + str(cfg["n"]) + " books to each reader.»"'],
    ['a.py', 'P = "«Lend at most %(n)d books to each %(who)s.»" % values'],
    ['a.py', 'P = "«Lend at most {} book{} to each {0.kind!s}.»".format(*values)'],
    ['a.py', 'P = Template("«Lend at most $n books to each ${who}.»")'],
    ['a.py', 'P = " ".join(["Be brief.", "«Lend at most 4",\n  "books to each reader.»"])'],
    ['a.py', 'p = "Be brief. "\np += "«Lend at most 4 "\np += "books to each reader.»"'],
    ['a.py', `# ${LOAN}\nP = '«Lend at most 4 \\\nbooks to each reader.»'`],
    [
      'a.ts',
      'const re = /["`]/; const p = `«Lend at most ${fn({ a: "}" })} books to each reader.»`;',
    ],
    ['a.ts', "const p = `Be brief. ${strict ? '«Lend at most 4 books to each reader.»' : ''}`;"],
    ['a.js', `/* ${LOAN} */\nconst p = '«Lend at most ' + n +\n  ' books to each\\x20reader.»';`],
    [
      'a.tsx',
      "const p = <System>Don't chat. «Lend at most {n}\n  books to each reader.»</System>;",
    ],
    [
      'a.j2',
      '«Lend at most {{ n | int }} {% if dvd %}films{% else %}books{% endif %} to each reader.»',
    ],
    [
      'a.hbs',
      '{{#if open}}\n«Lend at most {{{n}}} books to {{#if all}}each{{/if}} reader.»\n{{/if}}',
    ],
    [
      'a.yaml',
      "# it's a list\nrules:\n  - Be brief.\n  - «Lend at most {n} books\n    to each reader.»\n",
    ],
    [
      'a.yaml',
      'a:\n  b: |-\r\n    # Rules\r\n    «Lend at most 4 books\r\n    to each reader.»\r\n',
    ],
    ['a.yml', 'rule: "Be brief.\\n«Lend at most 4 \\\n  books to each reader.»"'],
    ['a.yml', 'rules: [Be brief., «Lend at most 4 books to each reader.»]'],
    ['a.toml', "[p]\ntext = '''\nBe brief.\n«Lend at most {n} books to each reader.»'''"],
    ['a.json', '{"p": "Be brief.\\n«Lend at most {n} books to each r\\u0065ader.»"}'],
    ['a.md', '# Rules\n\n- «Lend at most **4** books\n  to each reader.»\n'],
    ['a.go', 'p := fmt.Sprintf("«Lend at most %d books " +\n "to each %v.»", n, who)'],
    ['A.java', 'char q = \'"\'; String p = "«Lend at most " + n + " books to each reader.»";'],
    ['a.rb', 'P = <<~TEXT\n  «Lend at most #{n} books to each reader.»\nTEXT'],
    ['a.lisp', '(def p "«Lend at most 4 books to each reader.»")'],
  ])('%s: %s', (file, source) => expectMarked(file, source, LOAN));

  test('a hole may hold more than the template says', () => {
    const notes = 'keeps losing cards, moved twice, and asked about large print. '.repeat(4);
    const text = `What the front desk knows about this reader: ${notes}`;
    return expectMarked(
      'a.py',
      'P = f"«What the front desk knows about this reader: {notes}»"',
      text,
    );
  });

  test('a sentence may start in a hole', () =>
    expectMarked(
      'a.py',
      'P = f"""Hello.\n«{name} has three overdue books.»"""',
      'Ada has three overdue books.',
    ));

  test('scripts without spaces', () =>
    expectMarked(
      'a.py',
      'P = f"你是图书管理员。«每位读者最多借{n}本书。»"',
      '每位读者最多借四本书。',
    ));

  test('a notebook gives the line of its file, and of its cell', async () => {
    const cells = [
      { cell_type: 'code', source: ['print(p)'], outputs: [{ text: [LOAN] }] },
      { cell_type: 'code', source: ['n = 4\n', 'p = f"Lend at most {n} books to each reader."'] },
    ];
    const { locations } = await project({ 'a.ipynb': { cells } }).find({ text: LOAN });
    expect(locations).toMatchObject([{ line: 20, cell: { index: 1, line: 2, column: 7 } }]);
  });

  test('a text from several files leads to each', async () => {
    const files = {
      'a.txt': LOAN,
      'b.txt': 'Fines double after the third week.',
      'c.txt': 'Never waive a fine by telephone.',
    };
    const { locations } = await project(files).find({ text: Object.values(files).join('\n') });
    expect(locations.map(({ file }) => file).sort()).toEqual(Object.keys(files));
  });
});

describe('no location is better than a wrong one', () => {
  test.each([
    ['another number', 'P = "Lend at most 9 books to each reader."'],
    ['the opposite', 'P = "Never lend at most 4 books to each reader."'],
    ['only its opening', 'P = "Lend at most 4 books."'],
    ['a short template', 'P = f"Lend {what}"'],
    ['another opening before a hole', 'P = f"Read aloud {n} books to each reader."'],
    ['another opening before a hole, in a list', 'P = f"- Read aloud {n} books to each reader."'],
    ['a comment', `# P = "${LOAN}"`],
    ['its words, scattered', 'A = "Lend at most"\nB = "4 books"\nC = "to each reader."'],
  ])('%s', async (_, source) => {
    const result = await project({ 'a.py': source }, { system: [LOAN] }).find({ text: LOAN });
    expect(result).toEqual({
      locations: [],
      note: expect.stringContaining('not in the workspace'),
    });
  });

  test('what filled a hole was not written by the template', async () => {
    const sent = `The reader wrote the following to us. ${LOAN} Answer in kind.`;
    const source = 'P = f"The reader wrote the following to us. {mail} Answer in kind."';
    expect(
      await project({ 'a.py': source }, { system: [sent] }).first({ text: LOAN }),
    ).toBeUndefined();
  });
});

describe('twins', () => {
  const source = `A = "You run the desk. ${LOAN}"\nB = f"You drive the {van} round the hills. ${LOAN}"`;

  test.each([
    ['You run the desk.', 'a.py:1'],
    ['You drive the book bus round the hills.', 'a.py:2'],
  ])('are told apart by what was sent with them: %s', async (opening, expected) => {
    const { find } = project({ 'a.py': source }, { system: [`${opening} ${LOAN}`] });
    const { locations, ambiguous } = await find({ text: LOAN });
    expect([`a.py:${locations[0]?.line}`, ambiguous]).toEqual([expected, undefined]);
  });

  test('that nothing tells apart are offered as a choice', async () => {
    const result = await project({ 'a.py': source }).find({ text: LOAN });
    expect(result).toMatchObject({ ambiguous: true, locations: [{ line: 1 }, { line: 2 }] });
  });

  test.each([
    'agent copy.py',
    'draft.py',
    '.history/live.py',
    '.cache/replies/1.json',
    'logs/calls.jsonl',
    'lib/live.js',
  ])('the file that is in use comes before %s', async (other) => {
    const text = `S = "${LOAN}"`;
    const files = { [other]: text, 'src/live.ts': text, 'main.ts': "import './src/live';" };
    expect(await project(files, { system: [LOAN] }).first({ text: LOAN })).toBe('src/live.ts:1');
  });

  test('a template comes before a test or a page that quotes it filled', async () => {
    const files = {
      'README.md': LOAN,
      'tests/test_a.py': `assert p == "${LOAN}"`,
      'z.py': 'p = f"Lend at most {n} books to each {who}."',
    };
    expect(await project(files, { system: [LOAN] }).first({ text: LOAN })).toBe('z.py:1');
  });
});

test('any text in any kind of file is read without failing, and maps into the file', () => {
  const fragments = fc.constantFrom(
    ...'"\'`\\{}[]()#/+,:|>-\n\r $f'.split(''),
    '"""',
    'word',
    '${',
  );
  const kinds = fc.constantFrom('a.py', 'a.ts', 'a.yaml', 'a.toml', 'a.go', 'a.rb', 'a.ipynb');
  const staysInside = fc.property(kinds, fc.array(fragments, { size: 'medium' }), (file, parts) => {
    const source = parts.join('');
    const runs = readTemplates(file, source).flatMap((template) => template.runs);
    expect(runs.filter(({ start, end }) => start > end || end > source.length)).toEqual([]);
  });
  fc.assert(staysInside, { seed: 7, numRuns: 1500 });
});
