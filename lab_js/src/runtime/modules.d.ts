/** Modules that the build supplies. */

declare module "#catalogue" {
  const catalogue: import("../contract").Catalogue;
  export default catalogue;
}

declare module "*.css";
