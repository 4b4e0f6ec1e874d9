// esbuild gathers imported style sheets into each page's one CSS file.
declare module "*.css";
