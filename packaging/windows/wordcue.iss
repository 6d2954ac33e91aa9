; A per-user installer, which needs no administrator. packaging/build gives the definitions.

[Setup]
AppId=app.wordcue.Wordcue
AppName=Wordcue
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\Wordcue
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
InfoBeforeFile={#Bundle}\_internal\licences\README.txt
SetupIconFile={#Build}\wordcue.ico
UninstallDisplayIcon={app}\wordcue-window.exe
Compression=lzma2/max
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's backend modules would be loaded beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Wordcue"; Filename: "{app}\wordcue-window.exe"

[Run]
Filename: "{app}\wordcue-window.exe"; Description: "{cm:LaunchProgram,Wordcue}"; Flags: nowait postinstall skipifsilent

[Registry]
Root: HKA; Subkey: "Software\Classes\Wordcue.File"; ValueType: string; ValueData: "Wordcue file"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Wordcue.File\DefaultIcon"; ValueType: string; ValueData: "{app}\wordcue-window.exe,0"
Root: HKA; Subkey: "Software\Classes\Wordcue.File\shell\open"; ValueType: string; ValueName: "FriendlyAppName"; ValueData: "Wordcue"
Root: HKA; Subkey: "Software\Classes\Wordcue.File\shell\open\command"; ValueType: string; ValueData: """{app}\wordcue-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.wordcue"; ValueType: string; ValueData: "Wordcue.File"; Flags: uninsdeletekey
#include Build + "\open-with.iss"
