import { FileUp, FolderUp } from "lucide-react";
import type { ReactNode } from "react";
import { type ChosenFile, pickedFiles } from "./chosen-files";

const LABELS = { file: "Choose a file", files: "Choose files", folder: "Choose a folder" };

interface PickerProps {
  picks: keyof typeof LABELS;
  disabled: boolean;
  onPick(files: ChosenFile[]): void;
}

export function Picker({ picks, disabled, onPick }: PickerProps): ReactNode {
  const Icon = picks === "folder" ? FolderUp : FileUp;
  return (
    <label className="control button relative outline-accent has-focus-visible:outline-2">
      <Icon size={14} aria-hidden />
      {LABELS[picks]}
      <input
        type="file"
        // React's types lack this attribute, though every browser has it.
        {...(picks === "folder" ? { webkitdirectory: "" } : { multiple: picks === "files" })}
        disabled={disabled}
        onChange={({ target }) => {
          const files = pickedFiles(target.files);
          if (files.length > 0) onPick(files);
          target.value = "";
        }}
        className="cover"
      />
    </label>
  );
}
