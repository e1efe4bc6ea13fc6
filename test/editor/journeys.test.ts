// Every file in journeys/ clicks through the installed .vsix. They share one VS Code.
import.meta.glob('./journeys/*.ts', { eager: true });
