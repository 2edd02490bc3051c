// The build turns a style sheet, with all that it imports, into its text.
declare module "*.css" {
  const text: string;
  export default text;
}
