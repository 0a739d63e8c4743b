import { type ReactNode, useId } from "react";

interface ModalProps {
  title: string;
  className: string;
  onClose(): void;
  children: ReactNode;
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/** A card over the whole page, open for as long as it is drawn. */
export function Modal({ title, className, onClose, children }: ModalProps) {
  const id = useId();
  return (
    <dialog ref={showModal} className={`card ${className}`} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}
