// Share links, written and read as docs/playground.md describes them.
import { deflateSync, inflateSync } from "node:zlib";

export const linkTo = (work) => `#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

export const contentOf = (address) =>
  JSON.parse(inflateSync(Buffer.from(address.split("#v1=")[1], "base64url")));
