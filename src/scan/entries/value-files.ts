// Recognises the files in which any variable's value may be a secret: `.env` files, and files that a shell may source.
import { detectLanguageByExtension } from "../../analysis/tables/languages.ts";

const DOTENV = /(?:\.env|(?:^|\/)\.env(?:rc|\.[\w.-]+))$/;

export function isDotenvFile(path: string): boolean {
  return path.includes(".env") && DOTENV.test(path) && !detectLanguageByExtension(path);
}

export function mayHoldPrivateValues(path: string, mayBeSourced: boolean): boolean {
  return isDotenvFile(path) || (mayBeSourced && (detectLanguageByExtension(path) ?? "posix") === "posix");
}
