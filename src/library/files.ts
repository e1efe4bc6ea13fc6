export { writeAtomically } from '../runs/files';
