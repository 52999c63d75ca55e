import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 4000;

/** An object, so that the same words said twice are shown twice. */
export interface Message {
  text: string;
}

export function Toast({ message }: { message?: Message }) {
  const [expired, setExpired] = useState<Message>();
  useEffect(() => {
    const timer = setTimeout(() => setExpired(message), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div class="toast" aria-live="polite">
      {message && message !== expired && <p>{message.text}</p>}
    </div>
  );
}
