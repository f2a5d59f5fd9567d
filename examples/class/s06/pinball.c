#include<stdio.h>
int N,m[102][102],X[11],Y[11];
int dx[]={0,0,-1,1},dy[]={-1,1,0,0};
int nd[6][4]={{0},{1,3,0,2},{3,0,1,2},{2,0,3,1},{1,2,3,0},{1,0,3,2}};
int f(int sy,int sx,int d){
  int y=sy,x=sx,s=0,v;
  for(;;){
    y+=dy[d];x+=dx[d];v=m[y][x];
    if(v<0||(y==sy&&x==sx)) return s;
    if(v>5){y=Y[v]-y;x=X[v]-x;}
    else if(v){d=nd[v][d];s++;}
  }
}
int main(){
  int T,t,i,j,d;
  // so i dont have to paste the sample every time
  if(!freopen("input.txt","r",stdin)){perror("input.txt");return 1;}
  scanf("%d",&T);
  for(t=1;t<=T;t++){
    int res=0;
    scanf("%d",&N);
    for(i=0;i<11;i++) X[i]=Y[i]=0;
    for(i=0;i<N+2;i++)for(j=0;j<N+2;j++){
      m[i][j]=5;
      if(i&&j&&i<=N&&j<=N) scanf("%d",&m[i][j]);
      if(m[i][j]>5){Y[m[i][j]]+=i;X[m[i][j]]+=j;}
    }
    for(i=1;i<=N;i++)for(j=1;j<=N;j++)if(!m[i][j])for(d=0;d<4;d++){
      int s=f(i,j,d);
      if(s>res) res=s;
    }
    printf("#%d %d\n",t,res);
  }
}
