import * as pick from '../flow/picks.ts';
import type { Call, Table } from '../flow/table.ts';

const REQUEST = '{http.Request,r,req,request,*.Request,*.Req}';
const CONTEXT = '{c,ctx,gin.Context,echo.Context,fiber.Ctx,app.RequestContext}';
const WRITE = '{w,http.ResponseWriter,*.Writer}.{Write,WriteString}';
const DATABASE = '*.{db,tx,conn,pool,sess,engine,database}';

// A struct's tags may hide its fields, so only a map's are sure to be sent.
function mapValues({ args }: Call) {
  const body = args.at(-1);
  return body?.fields ? [...body.fields].flatMap(([key, value]) => (/^[a-z]/.test(key) ? [value] : [])) : [body];
}

// The standard library, Gin, Echo, Fiber, chi, gorilla/mux, gRPC, sqlx, GORM and golang-jwt
const table: Table = {
  sources: {
    request: `${REQUEST}.{URL.Query,URL.Path,URL.RawQuery,URL.RawPath,URL.EscapedPath,MultipartForm,PathParameter,QueryParameter,RequestURI,FormValue,PostFormValue,PathValue,Form,PostForm,FormFile,Cookie,Cookies,Referer,UserAgent,BasicAuth,Header.Get,Header.Values}
      {http.Request,*.Request}.{Body,Header.*} fiber.Ctx.{Get,Body}
      ${CONTEXT}.{{,Get,Default}{Query,PostForm}{,Array,Map},Queries,QueryParam,QueryParams,{Param,QueryParam,FormValue}Or,QueryString,Param,Params,Cookie,Cookies,GetRawData,FormString,URLParam,MultipartForm,FormValue,FormFile,GetHeader,Bind*,ShouldBind*,BodyParser}
      mux.Vars chi.URLParam web.Params {httprouter.Params,ps,params}.ByName url.Values.Get multipart.FileHeader.Filename *.Ctx.Input.{Param,Query}
      {*pb,*proto}.*Request`,
    field: '*.{Create,Update,Delete,Get,List,Search,Query}*{Request,Req}',
    archive: `{tar,zip}.*.{Name,Linkname} {hdr,*.Header,*.FileHeader,tarHeader}.{Name,Linkname} *.{tr,tarReader}.Next.{Name,Linkname}
      *.{zr,zipReader}.File.Name`,
    password: 'os.Environ',
  },
  firstArguments: {
    sql: `${DATABASE}.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw,NamedExec,NamedQuery,SQL}`,
    command: '{*.*session,ssh.*.NewSession}.{Run,Start,Output,CombinedOutput}',
    path: `{os,ioutil}.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Chmod,Chown,Truncate}
      ${CONTEXT}.{File,SendFile,FileAttachment,Attachment,Inline,ServeFile,Download}`,
    ssrf: '{http,http.DefaultClient,*.*client}.{Get,Post,Head,PostForm}',
    template: 'template.New.*.Parse',
    xss: 'template.HTML',
  },
  sinks: [
    { kind: 'sql', names: '*.{Where,And,Or,Having,Expr}', after: /[=<>]|\b(?:like|in)\s/i },
    { kind: 'sql', names: `${DATABASE}.{Query,QueryRow,Exec,Prepare}Context`, pick: pick.argument(1) },
    { kind: 'sql', names: `${DATABASE}.*.{Where,Or,Having,Joins,Order,OrderBy}`, after: pick.SPLICED },
    {
      kind: 'sql',
      names: `${DATABASE}.*.{Order,OrderBy,Group}`,
      misuses: ({ before, doubt }) => before !== undefined && !doubt,
    },
    { kind: 'command', names: '{exec,execabs}.Command', pick: pick.commandWords() },
    { kind: 'command', names: 'exec.CommandContext', pick: pick.commandWords(1) },
    { kind: 'path', names: 'os.{Rename,Symlink,Link}', pick: pick.firstTwo },
    { kind: 'path', names: 'http.ServeFile *.SaveUploadedFile', pick: pick.argument(-1) },
    { kind: 'ssrf', names: 'http.NewRequest{,WithContext}', pick: pick.argument(-2) },
    {
      kind: 'xss',
      names: `${WRITE} c.{HTML,Data}`,
      pick: pick.everything,
      after: pick.MARKUP,
    },
    { kind: 'xss', names: WRITE, pick: pick.declaredHtml },
    {
      kind: 'returned',
      names: `${CONTEXT}.JSON json.NewEncoder.Encode`,
      pick: mapValues,
    },
  ],
  settings: [
    {
      kind: 'certificate',
      names: '*.InsecureSkipVerify=',
      when: (call) => pick.switchedOn(call) && !/Verify(?:Peer|Connection)/.test(call.surroundings.bare),
    },
    { kind: 'signature', names: '*.ParseUnverified', when: pick.neverVerified },
  ],
  passes: 'json.NewDecoder {bytes,strings,bufio}.New* url.Parse* fmt.Sprint',
  fills: '*.{Decode,Unmarshal,Bind*,ShouldBind*,BodyParser}',
  normalisers: '*.{path,filepath}.{Join,Clean,Abs,Rel,EvalSymlinks}',
  fixes: { command: 'Run the program without a shell: exec.Command("program", "--", value).' },
};

export const go = [table];
