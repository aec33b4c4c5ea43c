// A git revision as one scope, made of every folder in it that holds a project location.

import { memo } from "../formats/memo.ts";
import type { Blobs } from "../host/git/blobs.ts";
import { openTree } from "../host/git/tree.ts";
import { treeHost } from "../host/git/tree-host.ts";
import type { Platform } from "../host/host.ts";
import { extension, matchesPattern } from "../host/paths.ts";
import { READERS } from "../readers/read-scope.ts";
import { type Scan, scan } from "./scan.ts";

export interface RevisionOptions {
  top: string;
  blobs: Blobs;
  platform: Platform;
  deep: boolean;
}

/** `treeId` is absent for the working tree. */
export async function scanRevision(
  treeId: string | undefined,
  { top, blobs, platform, deep }: RevisionOptions,
): Promise<Scan> {
  const tree = openTree(top, treeId, blobs);
  const host = treeHost(tree, platform);
  const readers = deep ? [...READERS, ...(await import("../readers/deep/index.ts")).DEEP_READERS] : READERS;
  const inProject = readers.flatMap(({ locations }) => locations).filter(({ root }) => root === "project");
  const markers = [...new Set(inProject.map(({ path }) => path.split("/", 1)[0] ?? ""))];
  const verdicts = new Map<string, boolean>();
  const isMarker = (name: string): boolean => {
    const mayBe = name.startsWith(".") || name.includes("-");
    return mayBe && memo(verdicts, name, () => markers.some((marker) => matchesPattern(marker, name)));
  };
  const folders = new Set([host.root]);
  for (const [path, { id, onDisk }] of tree.tracked) {
    const names = path.split("/");
    for (const [index, name] of names.entries()) {
      if (!isMarker(name)) continue;
      folders.add([host.root, ...names.slice(0, index)].join("/"));
      if (!onDisk && (deep || extension(path) !== "md")) blobs.expect([id]);
    }
  }
  return scan(host, [{ scope: { kind: "folder", id: ".", folders: [...folders] }, deep }]);
}
