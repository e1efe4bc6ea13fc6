import * as v from 'valibot';
import type { Criterion, Opinion } from '../reports/diagnosis';
import { FIX_TYPES, type FixType } from '../reports/finding';
import { groupBy } from '../trace/lookup';
import { excerpt } from '../trace/words';
import { amountSchema, BLAME_RULES, blameEntries, checkBlames, type TraceReading } from './blame';
import { EVIDENCE_RULE } from './briefing';
import { severityOf } from './merge';
import { sum, tidy } from './numbers';

const SYSTEM = `You audit AI agents. You are given the trace of one run, as spans in the order \
that they ran, and the rubric that it was judged by.

${EVIDENCE_RULE}

Split the rubric into its separate requirements, at most eight, and add none of your own. For \
each, write the criterion in a few words, and say whether the run satisfied it. If it did, leave \
nodes empty. If it did not, list in nodes the one to three spans that are responsible.
${BLAME_RULES}
- contribution: from 0 to 1, this span's share of the blame for this criterion. The decisive \
mistake takes the most.`;

const criterionSchema = ({ ids }: TraceReading) =>
  v.object({
    criterion: v.pipe(v.string(), v.trim(), v.nonEmpty()),
    satisfied: v.boolean(),
    nodes: v.nullish(v.array(v.object({ ...blameEntries(ids), contribution: amountSchema })), []),
  });
type GivenCriterion = v.InferOutput<ReturnType<typeof criterionSchema>>;

/** One call, which splits the rubric into criteria and shares out the blame for each failure. */
export async function askForCriteria(reading: TraceReading) {
  const reply = await reading.session.ask(reading.model, {
    system: SYSTEM,
    user: `${reading.text}\n\nWhich criteria did this run fail, and through which spans?`,
    schema: v.object({ criteria: v.pipe(v.array(criterionSchema(reading)), v.nonEmpty()) }),
    maxOutputTokens: 2000,
  });
  const criteria = reply.criteria.map((each) => checkCriterion(each, reading));
  const failed = criteria.filter(({ passed }) => !passed);
  const summary = `${failed.length} of ${criteria.length} criteria failed.`;
  return { summary, criteria, opinions: blamePerSpan(failed) };
}

function checkCriterion(given: GivenCriterion, reading: TraceReading): Criterion {
  const blames = checkBlames(given.satisfied ? [] : given.nodes, 'decomposition', reading);
  const total = sum(blames.map(({ contribution }) => contribution));
  const blame = blames.map(({ span, contribution, ...explanation }) => {
    const share = total > 0 ? contribution / total : 0;
    return { ...explanation, node_name: span.name, share };
  });
  const { criterion, satisfied: passed } = given;
  if (!passed && total === 0) {
    const failed = `The decomposition failed the run on "${excerpt(criterion)}"`;
    reading.session.warnings.add(`${failed}, but gave no span a share of the blame.`);
  }
  return { criterion, passed, blame: blame.filter(({ share }) => share > 0) };
}

function blamePerSpan(failed: Criterion[]): Opinion[] {
  const blames = failed.flatMap(({ criterion, blame }) =>
    blame.map((each) => ({ ...each, criterion })),
  );
  return [...groupBy(blames, (blame) => blame.node_id)].map(([node_id, group]) => {
    const confidence = tidy(sum(group.map(({ share }) => share)) / failed.length);
    const reasons = group.map(({ criterion, reasoning }) => `Fails "${criterion}". ${reasoning}`);
    const { fault_kind, broken_rule } = group.find((each) => each.fault_kind) ?? {};
    return {
      method: 'decomposition',
      node_id,
      severity: severityOf(confidence),
      confidence,
      fix_type: majority(group.map(({ fix_type }) => fix_type)),
      fault_kind,
      broken_rule,
      reasoning: [...new Set(reasons)].join(' ').trim(),
      evidence: group.flatMap(({ evidence }) => evidence),
    };
  });
}

/** A tie goes to the more specific type. */
function majority(votes: FixType[]): FixType {
  const count = (type: FixType) => votes.filter((vote) => vote === type).length;
  return FIX_TYPES.reduce((best, type) => (count(type) > count(best) ? type : best));
}
