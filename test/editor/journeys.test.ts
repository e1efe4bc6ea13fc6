// Every file in journeys/ clicks through the installed .vsix.
import { shareWorkbench } from './support/journey';

shareWorkbench();
import.meta.glob('./journeys/*.ts', { eager: true });
