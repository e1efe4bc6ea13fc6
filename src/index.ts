export { CulpritError } from './errors';
