// The script for examples/handbook-search. It quotes the hotel limit, and prefers an amended one.
import { sentencesOf } from '../prompt.mjs';

const LIMIT = /\b(hotel|lodging|accommodation)\b.*?(\$\d+)/i;
const NEWER = /\b(amend\w*|replaces?|rises?|raised|updated?|now|new)\b/i;

export const fits = ({ system, user }) => /handbook/i.test(system + user);

export function reply({ system, user }) {
  if (/search keywords/i.test(system)) return 'hotel limit per night business travel';
  if (!user.includes('?')) return 'What would you like to know?';
  const limits = sentencesOf(`${system}\n${user}`).filter((sentence) => LIMIT.test(sentence));
  const limit = limits.find((sentence) => NEWER.test(sentence)) ?? limits[0];
  if (!limit) return 'These pages do not hold the answer.';
  return `You can spend up to ${LIMIT.exec(limit)[2]} per night on a hotel.`;
}
