import type { ReactNode } from 'react';

interface BannerProps {
  title: string;
  text: string;
  /** The button that leads on. */
  children?: ReactNode;
}

/** Heads findings that are not proof. */
export function Banner({ title, text, children }: BannerProps) {
  return (
    <div className="cause guess row">
      <div className="stack tight">
        <h3>{title}</h3>
        <p>{text}</p>
      </div>
      {children}
    </div>
  );
}
