import * as pick from './picks.ts';
import type { Call, Table } from './table.ts';

const REQUEST = '{http.Request,r,req,*.Request,*.Req}';
const CONTEXT = '{c,gin.Context,echo.Context,fiber.Ctx}';
const WRITE = '{w,http.ResponseWriter,*.Writer}.{Write,WriteString}';
const DATABASE = '*.{db,tx,conn,pool}';

// A struct's tags may hide its fields, so only a map's are sure to be sent.
function mapValues({ args }: Call) {
  const body = args.at(-1);
  return body?.fields ? [...body.fields].flatMap(([key, value]) => (/^[a-z]/.test(key) ? [value] : [])) : [body];
}

export const go: Table[] = [
  {
    title: 'The standard library, Gin, Echo, Fiber, chi, gorilla/mux, sqlx, GORM and golang-jwt',
    sources: [
      {
        kind: 'request',
        names: `${REQUEST}.{URL.Query,URL.Path,URL.RawQuery,RequestURI,FormValue,PostFormValue,PathValue,Form,PostForm,FormFile,Cookie,Header.Get} {http.Request,*.Request}.Body
          ${CONTEXT}.{Query,DefaultQuery,QueryParam,Param,Params,PostForm,FormValue,FormFile,GetHeader,Bind*,ShouldBind*,BodyParser}
          mux.Vars chi.URLParam web.Params httprouter.Params.ByName url.Values.Get`,
      },
      { kind: 'archive', names: '{tar,zip}.*.{Name,Linkname} {hdr,*.Header}.{Name,Linkname}' },
      { kind: 'password', names: 'os.Environ' },
    ],
    sinks: [
      { kind: 'sql', names: `${DATABASE}.{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw}` },
      { kind: 'sql', names: '*.{Query,QueryRow,Exec,Prepare}Context', pick: pick.argument(1) },
      { kind: 'sql', names: `${DATABASE}.*.{Where,Or,Having,Joins,Order}`, after: pick.SPLICED },
      { kind: 'sql', names: `${DATABASE}.*.Order` },
      { kind: 'command', names: 'exec.Command', pick: pick.commandWords() },
      { kind: 'command', names: 'exec.CommandContext', pick: pick.commandWords(1) },
      {
        kind: 'path',
        names: `{os,ioutil}.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll} ${CONTEXT}.{File,SendFile,FileAttachment}`,
      },
      { kind: 'path', names: 'os.{Rename,Symlink,Link}', pick: pick.firstTwo },
      {
        kind: 'path',
        names: 'http.ServeFile *.SaveUploadedFile',
        pick: ({ args }) =>
          args.slice(-1).map(({ taints }) => ({ taints: taints.filter(({ label }) => !label.endsWith('URL.Path')) })),
      },
      { kind: 'ssrf', names: '{http,http.DefaultClient,*.*client}.{Get,Post,Head,PostForm}' },
      { kind: 'ssrf', names: 'http.NewRequest{,WithContext}', pick: pick.argument(-2) },
      { kind: 'template', names: 'template.New.*.Parse' },
      { kind: 'xss', names: 'template.HTML' },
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
        when: (call) => pick.switchedOn(call) && !/Verify(?:Peer|Connection)/.test(call.surroundings),
      },
      { kind: 'signature', names: '*.ParseUnverified', when: pick.neverVerified },
    ],
    passes: 'json.NewDecoder {bytes,strings,bufio}.New* url.Parse* fmt.Sprint',
    fills: '*.{Decode,Unmarshal,Bind*,ShouldBind*,BodyParser}',
    fixes: { command: 'Run the program without a shell: exec.Command("program", "--", value).' },
  },
];
