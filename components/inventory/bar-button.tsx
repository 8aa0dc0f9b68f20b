import type { ReactNode } from "react";

interface BarButtonProps {
  label: string;
  pressed: boolean;
  dimmed: boolean;
  onPress(): void;
  children: ReactNode;
}

/** Makes a bar of a chart a button, for the keyboard too. */
export function BarButton({ label, pressed, dimmed, onPress, children }: BarButtonProps): ReactNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      role="button"
      tabIndex={0}
      aria-label={label}
      aria-pressed={pressed}
      data-dimmed={dimmed || undefined}
      className="group cursor-pointer"
      onClick={onPress}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onPress();
      }}
    >
      <title>{label}</title>
      {children}
    </g>
  );
}
